"""What is served over HTTP: pages, previews, downloads and the API."""
