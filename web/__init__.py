"""The scoreboard: a Flask app and its page. Is handed a table and holds no rules."""
