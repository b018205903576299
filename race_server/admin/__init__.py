"""An operator's work on a whole store: backup, restore, rebuild, import, export and moderation."""
