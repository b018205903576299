"""The store on Redis or Valkey: one server, a Sentinel set or a Cluster."""
