"""An operator's work on a whole store: backup, restore, rebuild and import."""
