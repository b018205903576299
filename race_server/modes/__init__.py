"""The ways to get a match: a race, the daily deal, a quick race, a party, a tournament."""
