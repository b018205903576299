"""Who stands where in a race, and what each result earns."""
