# Three replicas behind HAProxy, serving the .bin files in $MODELS.
x-replica: &replica
  image: calltheme
  build:
    context: ..
    args:
      BUILD_IMAGE: ${BUILD_IMAGE:-rust:1.95-bookworm}
      PROFILE: ${PROFILE:-release}
  environment:
    CALLTHEME_API_KEY: ${CALLTHEME_API_KEY:?set CALLTHEME_API_KEY}
    CALLTHEME_MODELS: /models
  volumes:
    - ${MODELS:-../models}:/models:ro
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 30s

services:
  a: *replica
  b: *replica
  c: *replica
  proxy:
    image: ${PROXY_IMAGE:-haproxy:2.8}
    command: [haproxy, -db, -f, /haproxy.cfg]
    volumes:
      - ./haproxy.cfg:/haproxy.cfg:ro
    ports:
      - 127.0.0.1:${PORT:-8080}:8080
    restart: unless-stopped
    depends_on: [a, b, c]
