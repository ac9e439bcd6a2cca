//! The page for trying calls, and the API reference. Both are built in and ask nothing of outside.

use std::sync::Arc;

use axum::Router;
use axum::http::header;
use axum::routing::get;
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::App;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const FILES: [(&str, &str, &str); 9] = [
    ("/", "text/html", include_str!("index.html")),
    ("/page/theme.css", "text/css", include_str!("../../theme.css")),
    ("/page/page.css", "text/css", include_str!("page.css")),
    ("/page/main.js", "text/javascript", include_str!("main.js")),
    ("/page/api.js", "text/javascript", include_str!("api.js")),
    ("/page/dom.js", "text/javascript", include_str!("dom.js")),
    ("/page/answer.js", "text/javascript", include_str!("answer.js")),
    ("/page/transcript.js", "text/javascript", include_str!("transcript.js")),
    ("/page/samples.js", "text/javascript", include_str!("samples.js")),
];

/// These hold nothing of any model or call, and a browser must load them to ask for the key.
pub fn is_public(route: &str) -> bool {
    matches!(route, "/" | "/openapi.json")
        || route.starts_with("/page/")
        || route.starts_with("/docs")
}

pub fn routes() -> Router<Arc<App>> {
    let reference = SwaggerUi::new("/docs")
        .config(Config::new(["../openapi.json"]).validator_url("none").use_base_layout());
    FILES.into_iter().fold(reference.into(), |router: Router<_>, (path, kind, content)| {
        let headers = [
            (header::CONTENT_TYPE, format!("{kind}; charset=utf-8")),
            (header::CONTENT_SECURITY_POLICY, POLICY.into()),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
            (header::CACHE_CONTROL, "no-cache".into()),
        ];
        router.route(path, get((headers, content)))
    })
}
