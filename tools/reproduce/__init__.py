"""Makes the tables of docs/ from a folder of public data sets. Each module makes its own."""
