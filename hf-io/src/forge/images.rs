use hf_forge::Image;

use crate::Error;

/// Reads a PNG of any depth and colour type as a decal or a texture. Fails if it is damaged or past a
/// limit.
pub fn decode_image(bytes: &[u8]) -> Result<Image, Error> {
    let (width, pixels) = crate::png::decode_rgba(bytes, Image::MAX_PIXELS as u64)?;
    Image::new(width, pixels).map_err(Error::new)
}

/// Writes an image as a PNG.
pub fn encode_image(image: &Image) -> Result<Vec<u8>, Error> {
    crate::png::encode_rgba(image.size()[0], image.pixels())
}
