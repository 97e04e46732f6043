/// The metres east and north that a step of so many degrees is at a latitude, on the WGS 84 ellipsoid.
pub(super) fn metres(degrees: [f64; 2], latitude: f64) -> [f64; 2] {
    const RADIUS: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;
    let (sin, cos) = libm::sincos(latitude.clamp(-89.5, 89.5).to_radians());
    let squeeze = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let radii = [cos, (1.0 - ECCENTRICITY_SQUARED) / squeeze].map(|r| r * RADIUS / squeeze.sqrt());
    [0, 1].map(|axis| degrees[axis].to_radians() * radii[axis])
}
