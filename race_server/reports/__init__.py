"""Players' reports to the operator: their evidence, their log, and the request that makes one."""
