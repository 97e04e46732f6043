//! What the image formats share.

use hf_grid::{Limit, Limits};

use crate::Error;

/// Refuses an image by its header, before any memory is set aside for it.
pub(crate) fn check_size(width: u64, height: u64, limits: Limits) -> Result<(), Error> {
    if limits.is_passed(Limit::Pixels, width.saturating_mul(height)) {
        let what = format!("{width} by {height} pixels are");
        return Err(Error::past_limit(what, Limit::Pixels, limits));
    }
    Ok(())
}

/// The number of rows in a buffer that is to be written.
#[cfg(any(feature = "png", feature = "exr"))]
pub(crate) fn whole_rows(width: usize, pixels: usize) -> Result<usize, Error> {
    if pixels == 0 || !pixels.is_multiple_of(width) {
        return Err(Error::new(format!("{pixels} pixels are no whole number of rows of {width}")));
    }
    // The pixels are in memory already, so only what no reader could be raised to is refused.
    let most =
        Limits::default().raised(Limit::Pixels, Limit::Pixels.ceiling()).map_err(Error::new)?;
    check_size(width as u64, (pixels / width) as u64, most).map(|()| pixels / width)
}
