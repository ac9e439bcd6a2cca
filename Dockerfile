ARG BUILD_IMAGE=rust:1.95-bookworm

FROM ${BUILD_IMAGE} AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock askama.toml README.md ./
COPY benches benches
COPY examples/call.json examples/
COPY models models
COPY src src
# Naming the target keeps the static flag away from build scripts and macros.
RUN target="$(rustc --print host-tuple)" \
    && RUSTFLAGS="-C target-feature=+crt-static -C strip=symbols" \
        cargo build --release --locked --features encoder-offline --target "$target" \
    && mv "target/$target/release/calltheme" /calltheme \
    && rm -r target

FROM scratch
COPY --from=build /calltheme /calltheme
USER 65532:65532
ENV CALLTHEME_LISTEN=0.0.0.0:8080 CALLTHEME_LOG_FORMAT=json
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["/calltheme", "health"]
ENTRYPOINT ["/calltheme"]
CMD ["serve"]
