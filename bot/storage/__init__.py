"""The database: SQLite by default, or PostgreSQL, behind one narrow interface."""
