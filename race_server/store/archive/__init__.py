"""Keeps the logs that are at rest in a folder or on S3, and reads them as if they were stored."""
