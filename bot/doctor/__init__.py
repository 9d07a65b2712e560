"""Compare what the rules turn on with what the credentials and the database allow."""
