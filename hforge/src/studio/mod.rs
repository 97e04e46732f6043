//! The server behind the studio's page. Its routes are private to that page, and change with it.

mod brush;
mod dropping;
mod files;
mod folder;
mod guard;
mod level;
mod names;
mod reply;
mod socket;
mod texture;

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, Uri, header};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::serve::ListenerExt;
use hf_io::{Access, Error};
use serde::de::DeserializeOwned;

use dropping::MAX_FILE_MIB;
use guard::Guard;
use reply::{Failure, Reply};

const USUAL_PORT: u16 = 7411;
const MAX_REQUEST_MIB: usize = 16;

#[derive(clap::Args)]
pub struct Options {
    /// The folder to work in. It opens and saves no file outside it, though bakes share the usual cache
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The port on 127.0.0.1, or 0 for any [default: 7411, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

#[derive(rust_embed::Embed)]
#[folder = "studio"]
struct Page;

/// What outlasts a request.
struct Studio {
    /// Every file is read and written through this, which keeps to the folder.
    access: Access,
    files: files::Files,
    baking: level::bake::Baking,
}

pub fn run(options: &Options, access: &Access) -> Result<String, Error> {
    let access = access.clone().confined_to(&options.folder)?;
    // Paths in requests and in errors then both start from the folder.
    std::env::set_current_dir(&options.folder)
        .map_err(|error| Error::new(error).in_file(&options.folder))?;
    let listener = listen(options.port)?;
    let guard = Guard::new(listener.local_addr().map_err(Error::new)?.port())?;
    // Nobody may be reading.
    _ = writeln!(std::io::stdout(), "{}", guard.address());
    eprintln!("Open that address in a browser. Ctrl+C stops the studio, and unsaved work is kept.");

    let serve = async {
        listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(listener)?;
        // Otherwise the end of a reply may wait tens of milliseconds for more to send.
        axum::serve(listener.tap_io(|stream| _ = stream.set_nodelay(true)), routes(guard, access))
            .await
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.and_then(|runtime| runtime.block_on(serve)).map_err(Error::new)?;
    Ok("The studio has stopped".into())
}

fn listen(port: Option<u16>) -> Result<TcpListener, Error> {
    let bind = |port: u16| {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| Error::new(format!("cannot listen on port {port}: {error}")))
    };
    port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)
}

fn routes(guard: Guard, access: Access) -> Router {
    let calls = Router::new()
        .route("/folder/list", call(folder::list))
        .route("/folder/add-examples", call(folder::add_examples))
        .route("/folder/receive", post(receive).layer(DefaultBodyLimit::max(MAX_FILE_MIB << 20)))
        .route("/socket", get(socket::connect))
        .route("/file/status", call(files::status))
        .route("/file/state", call(files::state))
        .route("/file/create", call(files::create))
        .route("/file/run", call(files::run))
        .route("/file/discard", call(files::discard))
        .route("/texture/schema", call(texture::schema))
        .route("/texture/render", call(texture::render))
        .route("/texture/thumbnail", call(texture::thumbnail))
        .route("/texture/export", call(texture::export))
        .route("/palette/resolve", call(texture::palette::resolve))
        .route("/palette/save", call(texture::palette::save))
        .route("/level/resources", call(level::resources))
        .route("/level/leave", call(level::leave))
        .route("/level/settle", call(level::settle))
        .route("/level/warnings", call(level::warnings::find))
        .route("/level/probe", call(level::pointer::probe))
        .route("/level/pick", call(level::picking::pick))
        .route("/level/outline", call(level::pointer::outline))
        .route("/level/rings", call(level::rings))
        .route("/level/rewind", call(level::rewind))
        .route("/level/mask", call(level::overlays::mask))
        .route("/level/navigation", call(level::overlays::navigation))
        .route("/level/walk", call(level::walking::walk))
        .route("/level/thumbnail", call(level::library::thumbnail))
        .route("/level/write-prefab", call(level::library::write_prefab))
        .route("/level/bake", call(level::bake::start))
        .route("/level/bake-progress", call(level::bake::progress));
    let guard = Arc::new(guard);
    let studio =
        Studio { files: files::Files::resume(&access), access, baking: Default::default() };
    Router::new()
        .nest("/api", calls.layer(from_fn_with_state(Arc::clone(&guard), guard::need_token)))
        .fallback(get(page_file))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_MIB << 20))
        .layer(from_fn_with_state(guard, guard::need_own_origin))
        .with_state(Arc::new(studio))
}

/// A route that takes JSON, and does its work off the server's thread.
fn call<R: DeserializeOwned + 'static>(work: fn(&Studio, R) -> Reply) -> MethodRouter<Arc<Studio>> {
    post(move |State(studio): State<Arc<Studio>>, body: Result<Bytes, BytesRejection>| async move {
        let body = body.map_err(|refusal| {
            Failure::new(refusal.status(), format!("a request may have {MAX_REQUEST_MIB} MiB"))
        })?;
        off_thread(move || work(&studio, serde_json::from_slice(&body)?)).await
    })
}

async fn receive(State(studio): State<Arc<Studio>>, body: Result<Bytes, BytesRejection>) -> Reply {
    let body = body.map_err(|refusal| {
        let advice = format!(
            "a file that is dropped may have {MAX_FILE_MIB} MiB; copy a larger one into the folder"
        );
        Failure::new(refusal.status(), advice)
    })?;
    off_thread(move || dropping::receive(&studio, &body)).await
}

async fn off_thread(work: impl FnOnce() -> Reply + Send + 'static) -> Reply {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|bug| Err(Failure::new(StatusCode::INTERNAL_SERVER_ERROR, bug)))
}

async fn page_file(uri: Uri) -> Response {
    let name = Some(&uri.path()[1..]).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    match Page::get(name) {
        Some(file) => ([(header::CONTENT_TYPE, kind)], file.data).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
