# docker compose up          one server and Redis, on port 8420
# docker compose up proxy    two servers behind nginx, and Redis, on port 8080
name: skippy-race

x-server: &server
  build: .
  restart: unless-stopped
  read_only: true
  # Workers share their metrics through a temporary folder.
  tmpfs: [/tmp]
  cap_drop: [ALL]
  depends_on:
    redis:
      condition: service_healthy

x-environment: &environment
  SKIPPY_REDIS: redis://redis:6379
  # Passed on from the shell or from .env, if set there.
  SKIPPY_PUBLIC_URL:
  SKIPPY_WORKERS:
  SKIPPY_LIMIT:
  SKIPPY_RETENTION_DAYS:
  SKIPPY_LOG_FORMAT:

x-node: &node
  <<: *server
  profiles: [nodes]
  environment:
    <<: *environment
    # A node publishes no port, so only containers of this project can reach it.
    SKIPPY_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16

services:
  server:
    <<: *server
    environment:
      <<: *environment
      SKIPPY_TRUSTED_PROXY:
    ports: ["8420:8420"]

  redis:
    image: redis:7.4-alpine
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    restart: unless-stopped
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      timeout: 2s
      retries: 30

  node-1: *node
  node-2: *node

  proxy:
    image: nginx:stable-alpine
    profiles: [nodes]
    restart: unless-stopped
    ports: ["8080:8080"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/nginx.conf:ro"]
    depends_on:
      node-1:
        condition: service_healthy
      node-2:
        condition: service_healthy
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 10s
      timeout: 5s

volumes:
  redis:
