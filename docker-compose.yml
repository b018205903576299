# docker compose up https    one server and Redis behind Caddy, at https://$SKIPPY_DOMAIN
# docker compose up          one server and Redis, on port 8420
# docker compose up proxy    two servers behind nginx, and Redis, on port 8080
# The last two are plain HTTP, and so only for this computer unless SKIPPY_HOST=0.0.0.0.
# docker compose --profile "*" down    stops any of them
name: skippy-race

x-server: &server
  build: .
  # Otherwise `up` keeps the image that it built before an upgrade.
  pull_policy: build
  # The first process of a container ignores SIGTERM until it has a handler.
  init: true
  restart: unless-stopped
  read_only: true
  # Workers share their metrics through a temporary folder.
  tmpfs: [/tmp]
  volumes: ["archive:/archive", "data:/data"]
  cap_drop: [ALL]
  depends_on:
    redis:
      condition: service_healthy

x-environment: &environment
  SKIPPY_REDIS: redis://redis:6379
  SKIPPY_ARCHIVE: /archive
  # Passed on from the shell or from .env, if set there.
  SKIPPY_PUBLIC_URL:
  SKIPPY_WORKERS:
  SKIPPY_LIMIT:
  SKIPPY_ARCHIVE_AFTER:
  SKIPPY_RETENTION_DAYS:
  SKIPPY_LOG_FORMAT:
  SKIPPY_WEBHOOK:
  SKIPPY_WEBHOOK_SECRET:
  SKIPPY_DISCORD_WEBHOOK:

# A proxy on this computer reaches a container from one of Docker's private addresses. Once
# SKIPPY_HOST opens the port, such an address could be a visitor's, and is no longer trusted.
x-node: &node
  <<: *server
  profiles: [nodes]
  environment:
    <<: *environment
    SKIPPY_TRUSTED_PROXY: 10.84.20.10,${SKIPPY_TRUSTED_PROXY:-${SKIPPY_HOST:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}}

services:
  server:
    <<: *server
    environment:
      <<: *environment
      SKIPPY_TRUSTED_PROXY: ${SKIPPY_TRUSTED_PROXY:-${SKIPPY_HOST:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}}
    ports: ["${SKIPPY_HOST:-127.0.0.1}:8420:8420"]

  site:
    <<: *server
    profiles: [https]
    environment:
      <<: *environment
      SKIPPY_PUBLIC_URL: https://${SKIPPY_DOMAIN:-localhost}
      # It publishes no port, so only containers of this project can reach it.
      SKIPPY_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16

  https:
    image: caddy:2-alpine
    profiles: [https]
    restart: unless-stopped
    environment:
      SKIPPY_DOMAIN: ${SKIPPY_DOMAIN:-localhost}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    depends_on:
      site:
        condition: service_healthy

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

  # nginx looks their names up once, so they keep their addresses when they are made anew.
  node-1:
    <<: *node
    networks: {default: {}, nodes: {ipv4_address: 10.84.20.11}}
  node-2:
    <<: *node
    networks: {default: {}, nodes: {ipv4_address: 10.84.20.12}}

  proxy:
    image: nginx:stable-alpine
    profiles: [nodes]
    restart: unless-stopped
    networks: {nodes: {ipv4_address: 10.84.20.10}}
    ports: ["${SKIPPY_HOST:-127.0.0.1}:8080:8080"]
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

networks:
  nodes:
    ipam:
      config: [{subnet: 10.84.20.0/28}]

volumes:
  redis:
  archive:
  data:
  certificates:
