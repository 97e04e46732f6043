//! Saving and streaming `.hflevel` files.

mod interruptions;
mod saving;
mod streaming;
