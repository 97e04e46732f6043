"""GDAL and OpenEXR read what hforge writes, and hforge reads what they write. Takes hforge's path."""

import glob
import itertools
import json
import os
import subprocess
import sys
import tempfile
import warnings

import numpy as np
import OpenEXR
import rasterio
import rasterio.shutil
import rasterio.warp

HFORGE = os.path.abspath(sys.argv[1])
warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
folder = tempfile.TemporaryDirectory()
os.chdir(folder.name)

# No flip or turn leaves it alike. The flat sea packs into very few LZW codes.
rows, columns = np.mgrid[0:45, 0:70]
GROUND = np.where(columns < 34, 3, (columns * 7 + rows * rows) % 200 + 3).astype("float32")


def hforge(*arguments):
    return subprocess.run([HFORGE, *arguments], check=True, capture_output=True, text=True).stdout


def as_we_read(name):
    hforge("convert", name, "read.r32")
    return np.fromfile("read.r32", "<f4").reshape(GROUND.shape)


def as_gdal_reads(name):
    with rasterio.open(name) as image:
        return image.read(1)


def write_geotiff(name, values, bands=1, then=lambda image: None, **options):
    for old in glob.glob(os.path.splitext(name)[0] + ".*"):
        os.remove(old)
    place = rasterio.Affine(10, 0, 500_000, 0, -20, 4_000_000)
    height, width = values.shape
    layout = dict(width=width, height=height, count=bands, dtype=values.dtype, crs="EPSG:32633", transform=place)
    with rasterio.open(name, "w", driver="GTiff", **{**layout, **options}) as image:
        image.write(np.stack([values + band for band in range(bands)]))
        then(image)


def in_each_format(name):
    """The same data as GDAL saves it in other formats, with files beside it for what those cannot say."""
    yield name
    with rasterio.open(name) as image:
        fits_png = image.dtypes[0] == "uint16"
    forms = [("GTiff", "tif", dict(profile="baseline")), ("AAIGrid", "asc", {})] + [("PNG", "png", {})] * fits_png
    for driver, extension, options in forms:
        for old in glob.glob("copy.*"):
            os.remove(old)
        rasterio.shutil.copy(name, f"copy.{extension}", driver=driver, **options)
        yield f"copy.{extension}"


def facts_of(name):
    return json.loads(hforge("info", name, "--json"))


def test_we_read_gdals_geotiffs():
    tiles = dict(tiled=True, blockxsize=32, blockysize=16)
    packings = [{}, dict(compress="deflate"), dict(compress="packbits"), dict(compress="lzw"), dict(compress="lzw", predictor=2)]
    packings += [dict(compress="zstd"), dict(compress="zstd", predictor=2), dict(compress="lerc"), dict(compress="lerc_zstd")]
    extras = [{}, dict(bigtiff="yes", endianness="big"), dict(bands=3, interleave="band"), dict(bands=2, interleave="pixel")]
    for kind, packing, layout, extra in itertools.product(["uint8", "int16", "float32", "float64"], packings, [{}, tiles], extras):
        if kind.startswith("float") and "predictor" in packing:
            packing = dict(packing, predictor=3)
        if "lerc" in packing.get("compress", ""):
            extra = dict(extra, endianness="little")
        write_geotiff("a.tif", GROUND.astype(kind), **packing, **layout, **extra)
        assert (as_we_read("a.tif") == GROUND).all(), (kind, packing, layout, extra)

    unusual = [(kind, {}) for kind in ["uint16", "uint32", "int32", "int64"]]
    unusual += [("uint16", dict(nbits=12)), ("uint8", dict(photometric="miniswhite")), ("uint8", dict(photometric="palette"))]
    unusual += [("float32", dict(nbits=16, **extra)) for extra in extras + [dict(compress="zstd", predictor=3)]]
    for kind, options in unusual:
        write_geotiff("a.tif", GROUND.astype(kind), **options)
        assert (as_we_read("a.tif") == GROUND).all(), (kind, options)
    rasterio.shutil.copy("a.tif", "cog.tif", driver="COG", blocksize=16)
    assert (as_we_read("cog.tif") == GROUND).all()


def test_a_compression_that_we_do_not_read_is_named():
    for compression in ["LZMA", "JPEG"]:
        write_geotiff("a.tif", GROUND.astype("uint8"), compress=compression)
        refusal = subprocess.run([HFORGE, "info", "a.tif"], capture_output=True, text=True)
        assert refusal.returncode == 1 and compression in refusal.stderr and "gdal_translate" in refusal.stderr


def test_no_data_is_where_gdal_finds_it():
    sea, land = GROUND == 3, GROUND[GROUND != 3]
    whole = GROUND.astype("uint16")

    def check(name, kind):
        with rasterio.open(name) as image:
            assert ((image.read_masks(1) == 0) == sea).all(), (name, kind)
        facts = facts_of(name)
        assert (facts["nodata"], facts["min"], facts["max"]) == (sea.sum(), land.min(), land.max()), (name, kind, facts)

    values = [("uint16", 65535), ("int16", -32768), ("int32", -(2**31)), ("float32", np.nan), ("float32", -9999.9)]
    for kind, nodata in values + [("float32", np.finfo("float32").min), ("float64", -1.7e308)]:
        write_geotiff("a.tif", np.where(sea, nodata, GROUND.astype(kind)).astype(kind), nodata=nodata)
        for name in in_each_format("a.tif"):
            check(name, (kind, nodata))
    for options in [dict(sparse_ok=True, tiled=True, blockxsize=32, blockysize=16), dict(compress="lerc")]:
        write_geotiff("a.tif", GROUND, nodata=3, **options)
        check("a.tif", options)
    for is_internal in [True, False]:
        with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_internal):
            write_geotiff("a.tif", whole, then=lambda image: image.write_mask(~sea))
        check("a.tif", ("mask", is_internal))
    rasterio.shutil.copy("a.tif", "cog.tif", driver="COG", blocksize=16)
    check("cog.tif", "mask with overviews")
    write_geotiff("a.tif", whole, bands=2, alpha="yes", then=lambda image: image.write(np.uint16(65535) * ~sea, 2))
    check("a.tif", "alpha")
    write_geotiff("a.tif", whole, bands=3, then=lambda image: image.update_tags(NODATA_VALUES="3 4 5"))
    check("a.tif", "colour")


def test_heights_are_scaled_as_gdal_says():
    metres = {None: 1, "metre": 1, "ft": 0.3048, "US survey foot": 1200 / 3937, "cm": 0.01}
    cases = [("EPSG:32633", unit) for unit in metres] + [("EPSG:26913+6360", None), ("EPSG:2229+5703", None), ("EPSG:8718", None)]
    for (system, unit), version in itertools.product(cases, ["1.0", "1.1"]):

        def describe(image):
            image.scales, image.offsets = [0.25], [-12]
            if unit:
                image.units = [unit]

        write_geotiff("a.tif", GROUND.astype("uint16"), crs=system, geotiff_version=version, then=describe)
        with rasterio.open("a.tif") as image:
            right = (image.read(1) * image.scales[0] + image.offsets[0]) * metres[image.units[0]]
        # GDAL loses the scale when it copies a GeoTIFF that has a vertical system to another format.
        for name in in_each_format("a.tif") if system == "EPSG:32633" else ["a.tif"]:
            assert np.allclose(as_we_read(name), right, rtol=1e-6), (system, unit, version, name)


def on_the_ground(system, place):
    """The metres between the middle cell and its neighbours, through PROJ's coordinates in space."""
    xs, ys = zip(*(place * cell for cell in [(34.5, 22.5), (35.5, 22.5), (35, 22), (35, 23)]))
    figures = {key: value for key, value in system.to_dict().items() if key in ["a", "b", "R", "rf", "ellps", "datum"]}
    points = np.array(rasterio.warp.transform(system, rasterio.CRS(proj="geocent", **figures), xs, ys, [0] * 4)).T
    return np.linalg.norm(points[1::2] - points[::2], axis=1)


def test_cells_are_as_long_as_gdal_says():
    # A projection for one area keeps its own unit. The others are measured on the ground.
    own = ["EPSG:32633", "EPSG:6529", "EPSG:2222", "EPSG:27572", "EPSG:2314", "EPSG:5070", "ESRI:102719", "+proj=tmerc +to_meter=0.5"]
    angles = ["EPSG:4326", "EPSG:4267", "EPSG:4807", "IAU_2015:49900"]
    cylinders = ["EPSG:3857", "ESRI:102100", "EPSG:3395", "EPSG:3994", "EPSG:6933", "+proj=eqc +lat_ts=20 +R=3396190 +y_0=7000"]
    forms = [dict(geotiff_version="1.0"), dict(geotiff_version="1.1"), dict(geotiff_keys_flavor="ESRI_PE")]
    for text, form in itertools.product(own + angles + cylinders, forms):
        system = rasterio.CRS.from_user_input(text)
        place = rasterio.Affine(0.001, 0, 8, 0, -0.002, 60) if text in angles else rasterio.Affine(10, 0, 500_000, 0, -20, 4_000_000)
        right = np.array([10, 20]) * system.linear_units_factor[1] if text in own else on_the_ground(system, place)
        write_geotiff("a.tif", GROUND.astype("uint16"), crs=system, transform=place, **form)
        # Web Mercator is drawn as if the Earth were a sphere, and we take it so.
        tolerance = 5e-3 if text in cylinders[:2] else 1e-4
        for name in in_each_format("a.tif") if form is forms[0] else ["a.tif"]:
            spacing = facts_of(name)["spacing"]
            assert np.allclose(spacing, right, rtol=tolerance), (text, form, name, spacing, right)

    write_geotiff("a.tif", GROUND, profile="baseline", tfw=True)
    os.remove("a.tif.aux.xml")
    assert facts_of("a.tif")["spacing"] == [10, 20]
    write_geotiff("a.tif", GROUND[::-1], transform=rasterio.Affine(10, 0, 500_000, 0, 20, 4_000_000))
    assert (as_we_read("a.tif") == GROUND).all()


def test_tiles_go_where_gdal_puts_them():
    # Their numbers are in no order, they overlap, and one gives the middles of its cells.
    for number, (left, top, right, bottom) in zip([2, 0, 1], [(0, 0, 40, 30), (36, 0, 70, 30), (0, 28, 70, 45)]):
        place = rasterio.Affine(10, 0, 500_000 + 10 * left, 0, -20, 4_000_000 - 20 * top)
        kind = "Point" if number == 1 else "Area"
        write_geotiff(f"part{number}.tif", GROUND[top:bottom, left:right], transform=place, then=lambda image: image.update_tags(AREA_OR_POINT=kind))
    assert (as_we_read("part{x}.tif") == GROUND).all()


def test_we_read_openexrs_files():
    names = ["NO", "RLE", "ZIPS", "ZIP", "PIZ", "PXR24"]
    for name, kind, channels in itertools.product(names, ["float16", "float32"], ["Y", "R", "RGBA"]):
        header = {"compression": getattr(OpenEXR, f"{name}_COMPRESSION")}
        planes = {channel: (GROUND + index).astype(kind) for index, channel in enumerate(channels)}
        OpenEXR.File(header, planes).write("a.exr")
        assert (as_we_read("a.exr") == GROUND).all(), (name, kind, channels)


def test_they_read_our_heightmaps():
    metres = GROUND * 1.6 - 20.574
    write_geotiff("a.tif", metres)
    for flags, kind in [([], "float32"), (["--half"], "float16")]:
        hforge("convert", "a.tif", "b.exr", *flags)
        pixels = OpenEXR.File("b.exr").channels()["Y"].pixels
        assert pixels.dtype == kind and (pixels == metres.astype(kind)).all()

    hforge("bake", "a.tif", "-o", "out", "--only", "height,report")
    with open("out/report.json") as report:
        low, high = json.load(report)["terrain"]["range"]
    levels = as_gdal_reads("out/height.png")
    assert levels.dtype == "uint16"
    assert np.abs(low + levels / 65535 * (high - low) - metres).max() < 0.51 * (high - low) / 65535

    hforge("convert", "a.tif", "tile.png", "--tile", "33")
    assert (as_gdal_reads("tile_x1_y0.png") == levels[:33, 32:65]).all()


def test_a_tiff_that_is_read_in_several_runs_of_rows():
    ground = np.tile(GROUND, (30, 16))
    has_data = np.ones(ground.shape, bool)
    has_data[1024:1280, 256:512] = False
    profile = dict(driver="GTiff", width=1120, height=1350, count=1, dtype="float32", tiled=True)
    for options in [dict(nodata=-9, sparse_ok=True), dict(nodata=-9, sparse_ok=True, nbits=16), dict()]:
        with rasterio.open("runs.tif", "w", **profile, **options) as file:
            file.write(np.where(has_data, ground, -9), 1)
            if not options:
                file.write_mask(has_data)
        facts = json.loads(hforge("info", "runs.tif", "--json", "--at", "300,1100", "--at", "600,1300"))
        assert (facts["nodata"], facts["samples"]) == (256 * 256, [None, ground[1300, 600]]), options
        assert abs(facts["mean"] - ground[has_data].mean(dtype="float64")) < 1e-6, options


for name, test in list(globals().items()):
    if name.startswith("test_"):
        test()
        print("ok", name)
