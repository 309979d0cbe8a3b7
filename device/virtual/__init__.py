"""A tray that exists only as pictures: dice tumble and settle, and a hand picks them up."""
