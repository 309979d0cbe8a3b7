"""Ship, Captain and Crew under any house rules. Pure and immutable: faces and choices in, a new game out."""
