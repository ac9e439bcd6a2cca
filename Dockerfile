ARG BUILD_IMAGE=rust:1.95-bookworm

FROM ${BUILD_IMAGE} AS build
# `dev` builds in half the time, for testing the image.
ARG PROFILE=release
WORKDIR /source
COPY Cargo.toml Cargo.lock askama.toml README.md ./
COPY benches benches
COPY examples/call.json examples/
COPY models models
COPY src src
# Naming the target keeps the static flag away from build scripts and macros.
RUN RUSTFLAGS="-C target-feature=+crt-static -C strip=symbols -C debuginfo=0" \
        cargo install --locked --path . --root /built --features encoder-offline \
        --profile "$PROFILE" --target "$(rustc --print host-tuple)" \
    && rm -r target

FROM scratch
COPY --from=build /built/bin/calltheme /calltheme
USER 65532:65532
ENV CALLTHEME_LISTEN=0.0.0.0:8080 CALLTHEME_LOG_FORMAT=json
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["/calltheme", "health"]
ENTRYPOINT ["/calltheme"]
CMD ["serve"]
