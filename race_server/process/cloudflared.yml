# `--share` gives cloudflared this configuration, so that it does not look for the user's own.
# It must stay without settings. The braces keep cloudflared from logging an empty file as an error.
{}
