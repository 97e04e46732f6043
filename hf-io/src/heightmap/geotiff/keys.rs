//! The coordinate system that GeoTIFF's keys give: by its EPSG code, as ESRI's text, or figure by figure.

use std::f64::consts::PI;

use tiff_reader::Ifd;

use super::tags::{doubles, text};
use crate::Error;
use crate::heightmap::geo::units::{FOOT, US_SURVEY_FOOT};
use crate::heightmap::geo::{Axes, Cylinder, CylinderKind, Ellipsoid, System, wkt};

// The tags that hold the keys.
const DIRECTORY: u16 = 34735;
const DOUBLES: u16 = 34736;
const TEXTS: u16 = 34737;

// The keys.
const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const ELLIPSOID_UNIT: u16 = 2052;
const ELLIPSOID_UNIT_SIZE: u16 = 2053;
const ANGULAR_UNIT: u16 = 2054;
const ANGULAR_UNIT_SIZE: u16 = 2055;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTION: u16 = 3074;
const PROJECTION_METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const STANDARD_PARALLEL: u16 = 3078;
const ORIGIN_LATITUDE: u16 = 3081;
const FALSE_NORTHING: u16 = 3083;
const CENTRE_LATITUDE: u16 = 3089;
const SCALE_FACTOR: u16 = 3092;
const LAST_PARAMETER: u16 = 3096;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

// Some of their values.
const GEOGRAPHIC: u16 = 2;
const GEOCENTRIC: u16 = 3;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;
const WEB_MERCATOR: u16 = 3857;
const OLD_WEB_MERCATOR: u16 = 3785;

pub(super) struct Keys<'a> {
    /// A key, the tag that holds its value or else 0, a count, and the value or its place in that tag.
    entries: &'a [[u16; 4]],
    doubles: Vec<f64>,
    texts: &'a str,
}

impl<'a> Keys<'a> {
    pub fn of(image: &'a Ifd) -> Self {
        let directory = image.tag(DIRECTORY).and_then(|tag| tag.value.as_u16_slice());
        Self {
            entries: directory.unwrap_or_default().as_chunks().0.get(1..).unwrap_or_default(),
            doubles: doubles(image, DOUBLES),
            texts: text(image, TEXTS).unwrap_or_default(),
        }
    }

    /// Whether the file's coordinates are those of the middles of cells, and not of their corners.
    pub fn places_middles(&self) -> bool {
        self.code(RASTER_TYPE) == Some(PIXEL_IS_POINT)
    }

    pub fn has_vertical_system(&self) -> bool {
        self.entries.iter().any(|entry| (VERTICAL_SYSTEM..=VERTICAL_UNIT).contains(&entry[0]))
    }

    pub fn system(&self) -> Result<Option<System>, Error> {
        let esri = self.texts.split('|').find_map(|text| text.split_once("ESRI PE String = "));
        let is_projected = [PROJECTED_SYSTEM, PROJECTION_METHOD, LINEAR_UNIT]
            .iter()
            .any(|&key| self.code(key).is_some());
        let mut system = match (self.code(MODEL_TYPE), esri) {
            (Some(GEOCENTRIC), _) => {
                return Err(Error::new("a geocentric coordinate system has no map"));
            }
            (_, Some((_, text))) if self.code(PROJECTED_SYSTEM).is_none() => wkt::system(text)
                .map_err(|error| error.without_position().within("its ESRI PE string"))?,
            (Some(GEOGRAPHIC), _) => self.geographic()?,
            (None, _) if !is_projected && self.code(GEOGRAPHIC_SYSTEM).is_some() => {
                self.geographic()?
            }
            (None, _) if !is_projected && !self.has_vertical_system() => return Ok(None),
            _ => self.projected()?,
        };
        system.vertical_unit = self.vertical_unit()?.or(system.vertical_unit);
        Ok(Some(system))
    }

    fn geographic(&self) -> Result<System, Error> {
        let (radians, ellipsoid) = match self.listed(GEOGRAPHIC_SYSTEM).map(|system| system.axes) {
            Some(Axes::Angles { radians, ellipsoid }) => (radians, ellipsoid),
            _ => (1f64.to_radians(), Ellipsoid::WGS_84),
        };
        let radians = match self.code(ANGULAR_UNIT) {
            None => self.double(ANGULAR_UNIT_SIZE).unwrap_or(radians),
            Some(code) => unit_of_angle(code).ok_or_else(|| unknown("unit of angle", code))?,
        };
        Ok(System::new(Axes::Angles {
            radians,
            ellipsoid: self.own_ellipsoid().unwrap_or(ellipsoid),
        }))
    }

    fn projected(&self) -> Result<System, Error> {
        let listed = self.listed(PROJECTED_SYSTEM);
        let (listed_metres, listed_cylinder) = match listed.as_ref().map(|system| system.axes) {
            Some(Axes::Lengths { metres, cylinder }) => (Some(metres), cylinder),
            _ => (None, None),
        };
        let own_metres =
            self.code(LINEAR_UNIT).map_or(self.double(LINEAR_UNIT_SIZE), unit_of_length);
        let metres = match (
            own_metres.or(listed_metres),
            self.code(LINEAR_UNIT),
            self.code(PROJECTED_SYSTEM),
        ) {
            (Some(metres), ..) => metres,
            (None, Some(code), _) => return Err(unknown("unit of length", code)),
            // The table leaves out withdrawn codes. GeoTIFF 1.0 gives the unit beside the code.
            (None, None, Some(code)) => {
                return Err(Error::new(format!(
                    "its coordinate system, EPSG:{code}, is not known; have its unit written out with \
                     `gdal_translate -co GEOTIFF_VERSION=1.0 IN.tif OUT.tif`"
                )));
            }
            (None, None, None) => 1.0,
        };
        let axes =
            Axes::Lengths { metres, cylinder: self.own_cylinder(metres)?.or(listed_cylinder) };
        let own_parameters = || {
            let codes = [PROJECTED_SYSTEM, PROJECTION].map(|key| self.code(key).map(f64::from));
            let figures = (STANDARD_PARALLEL..=LAST_PARAMETER).map(|key| self.double(key));
            codes.into_iter().chain(figures).flatten().collect()
        };
        Ok(System {
            parameters: listed.map_or_else(own_parameters, |listed| listed.parameters),
            ..System::new(axes)
        })
    }

    fn vertical_unit(&self) -> Result<Option<f64>, Error> {
        let listed = self.code(VERTICAL_SYSTEM).and_then(epsg_text).and_then(wkt::vertical_unit);
        let Some(code) = self.code(VERTICAL_UNIT) else { return Ok(listed) };
        // The system still says whether they are heights or depths.
        let own = unit_of_length(code).map(|metres| metres.copysign(listed.unwrap_or(1.0)));
        own.or(listed).map(Some).ok_or_else(|| unknown("unit of height", code))
    }

    fn own_ellipsoid(&self) -> Option<Ellipsoid> {
        let major = self.double(SEMI_MAJOR_AXIS)?;
        let unit =
            self.code(ELLIPSOID_UNIT).map_or(self.double(ELLIPSOID_UNIT_SIZE), unit_of_length);
        let radius = major * unit.unwrap_or(1.0);
        Some(match self.double(INVERSE_FLATTENING) {
            Some(inverse) => Ellipsoid::new(radius, inverse),
            None => Ellipsoid {
                radius,
                flattening: 1.0 - self.double(SEMI_MINOR_AXIS).unwrap_or(major) / major,
            },
        })
    }

    fn own_cylinder(&self, metres: f64) -> Result<Option<Cylinder>, Error> {
        let kind = match self.code(PROJECTION_METHOD) {
            Some(7) => CylinderKind::Mercator,
            Some(17) => CylinderKind::Equidistant,
            Some(28) => CylinderKind::EqualArea,
            _ => return Ok(None),
        };
        let Axes::Angles { ellipsoid, .. } = self.geographic()?.axes else { return Ok(None) };
        let radians = |key| self.double(key).map(f64::to_radians);
        Ok(Some(Cylinder {
            kind,
            ellipsoid,
            standard_parallel: radians(STANDARD_PARALLEL).unwrap_or(0.0),
            scale_factor: self.double(SCALE_FACTOR).unwrap_or(1.0),
            false_northing: self.double(FALSE_NORTHING).unwrap_or(0.0) * metres,
            origin_latitude: radians(CENTRE_LATITUDE).or(radians(ORIGIN_LATITUDE)).unwrap_or(0.0),
        }))
    }

    /// The system whose EPSG code a key holds.
    fn listed(&self, key: u16) -> Option<System> {
        wkt::system(epsg_text(self.code(key)?)?).ok()
    }

    /// `None` too where the file says "undefined" or "user-defined".
    fn code(&self, key: u16) -> Option<u16> {
        let entry = self.entries.iter().find(|entry| entry[..2] == [key, 0])?;
        Some(entry[3]).filter(|code| ![0, USER_DEFINED].contains(code))
    }

    fn double(&self, key: u16) -> Option<f64> {
        let entry = self.entries.iter().find(|entry| entry[..2] == [key, DOUBLES])?;
        self.doubles.get(usize::from(entry[3])).copied()
    }
}

fn epsg_text(code: u16) -> Option<&'static str> {
    epsg_utils::epsg_to_wkt2(if code == OLD_WEB_MERCATOR { WEB_MERCATOR } else { code }.into()).ok()
}

/// In metres. A rarer unit comes with the EPSG system that uses it.
fn unit_of_length(code: u16) -> Option<f64> {
    match code {
        1025 => Some(0.001),
        1033 => Some(0.01),
        9001 => Some(1.0),
        9002 => Some(FOOT),
        9003 => Some(US_SURVEY_FOOT),
        9014 => Some(6.0 * FOOT),
        9030 => Some(1852.0),
        9036 => Some(1000.0),
        9093 => Some(5280.0 * FOOT),
        9096 => Some(3.0 * FOOT),
        _ => None,
    }
}

/// In radians. The codes for ways to write degrees with minutes and seconds all hold plain degrees.
fn unit_of_angle(code: u16) -> Option<f64> {
    match code {
        9101 => Some(1.0),
        9102 | 9107 | 9108 | 9110 | 9122 => Some(PI / 180.0),
        9103 => Some(PI / 180.0 / 60.0),
        9104 => Some(PI / 180.0 / 3600.0),
        9105 | 9106 => Some(PI / 200.0),
        9109 => Some(1e-6),
        _ => None,
    }
}

fn unknown(what: &str, code: u16) -> Error {
    Error::new(format!(
        "its {what}, EPSG:{code}, is not known; give it another with `gdalwarp -t_srs EPSG:4326 IN OUT.tif`"
    ))
}
