use std::sync::Arc;

use hf_grid::{FloorPlan, Limits, Raster, RasterHints};
use hf_synth::{Kit, Material, Model};

use crate::{FileError, HeightImage, Level, NoFiles};

/// Supplies the files that a level names. Each method refuses by default, so write those you need.
///
/// A name is as the level gives it. Those in an included level have that level's folder in front.
pub trait Resolver {
    /// The sizes past which the level is refused.
    fn limits(&self) -> Limits {
        Limits::default()
    }

    /// An image's heights.
    fn heightmap(&mut self, file: &str, _hints: &RasterHints) -> Result<Arc<Raster>, FileError> {
        Err(refusal(file))
    }

    /// The same for a terrain's `heightmap` edit, which reads only the windows that it needs. Write
    /// this for images that are too large to hold. By default it is all of [`Self::heightmap`].
    fn height_image(
        &mut self,
        file: &str,
        hints: &RasterHints,
    ) -> Result<Arc<dyn HeightImage>, FileError> {
        Ok(self.heightmap(file, hints)?)
    }

    /// A level to include.
    fn level(&mut self, file: &str) -> Result<Arc<Level>, FileError> {
        Err(refusal(file))
    }

    /// An image's weights, for a brush.
    fn mask(&mut self, file: &str) -> Result<Arc<Raster>, FileError> {
        Err(refusal(file))
    }

    /// The same, as a level asks for it: an `area` reads only the windows that it needs. Write this
    /// for images that are too large to hold. By default it is all of [`Self::mask`].
    fn mask_image(&mut self, file: &str) -> Result<Arc<dyn HeightImage>, FileError> {
        Ok(self.mask(file)?)
    }

    /// A model to scatter.
    fn model(&mut self, file: &str) -> Result<Arc<Model>, FileError> {
        Err(refusal(file))
    }

    /// A building style, checked.
    fn style(&mut self, file: &str) -> Result<Kit, FileError> {
        Err(refusal(file))
    }

    /// Each channel of an image of material weights.
    fn material_map(&mut self, file: &str) -> Result<Vec<Arc<Raster>>, FileError> {
        Err(refusal(file))
    }

    /// The same, to be read by window. By default they are all of [`Self::material_map`].
    fn material_images(&mut self, file: &str) -> Result<Vec<Arc<dyn HeightImage>>, FileError> {
        Ok(self.material_map(file)?.into_iter().map(|channel| channel as _).collect())
    }

    /// The layers of a floor plan.
    fn plan(&mut self, file: &str) -> Result<Arc<[FloorPlan]>, FileError> {
        Err(refusal(file))
    }

    /// The material of a recipe or an image. Its name and its scale are then set by the level.
    fn texture(&mut self, file: &str) -> Result<Material, FileError> {
        Err(refusal(file))
    }

    /// The same for a preset, such as `grass`. Without one, the preset is a plain colour.
    fn preset(&mut self, _name: &str) -> Option<Material> {
        None
    }

    /// One image with the green of `roughness` and the blue of `metallic`, which are images of materials
    /// that this resolver has given. One that is `None` counts as white.
    fn roughness_with_metal(
        &mut self,
        _roughness: Option<&[u8]>,
        _metallic: Option<&[u8]>,
    ) -> Result<Arc<[u8]>, FileError> {
        Err(CANNOT_CONVERT.into())
    }

    /// Such an image with its green inverted, which makes a DirectX normal map one for glTF.
    fn with_green_flipped(&mut self, _normals: &[u8]) -> Result<Arc<[u8]>, FileError> {
        Err(CANNOT_CONVERT.into())
    }

    /// A material whose texture is this one, with each channel made as light as it can be. Vertex colours
    /// can only darken, so without one the terrain loses some of a light material where it fades out.
    fn lightened(&mut self, _texture: &Arc<[u8]>) -> Option<Material> {
        None
    }

    /// A hash of a file's contents, and of any files that it names in turn. It is asked only for a
    /// file that has been read, and often, so remember it.
    ///
    /// Without one, the file counts as changed: each new [`World`](crate::World) gives the regions that
    /// read it another [hash](crate::RegionPlan::hash), and no result that depends on it is stored.
    fn fingerprint(&mut self, _file: &str) -> Option<u128> {
        None
    }

    /// Where erosions are kept from one build to the next, if anywhere. For meshes, see [`Memo`](crate::Memo).
    fn store(&self) -> Option<Arc<dyn ResultStore>> {
        None
    }
}

/// Keeps costly results, such as in a folder, so that another build or process can use them. A
/// [`Resolver`] gives one for erosions, and a [`Memo`](crate::Memo) takes one for meshes.
///
/// A key covers all that a result is made from, but not this library's code: keep the results of each
/// version apart. A store may forget anything, and bytes that come back damaged are ignored.
pub trait ResultStore: Send + Sync {
    /// What was put under this key, if it is still there.
    fn get(&self, key: u128) -> Option<Vec<u8>>;

    /// Keeps some bytes under a key.
    fn put(&self, key: u128, bytes: &[u8]);
}

/// A resolver, and the names of the files that have been read through it.
pub(crate) struct Files<'a> {
    pub resolver: &'a mut dyn Resolver,
    pub read: Vec<String>,
}

impl Files<'_> {
    /// Notes that what is being checked depends on a file, and gives the resolver to read it with.
    pub fn reading(&mut self, file: &str) -> &mut dyn Resolver {
        self.read.push(file.to_owned());
        self.resolver
    }
}

const CANNOT_CONVERT: &str = "the level is being built without a way to convert images";

fn refusal(file: &str) -> FileError {
    format!("{file:?} cannot be read, because the level is being built without such files").into()
}

impl Resolver for NoFiles {}
