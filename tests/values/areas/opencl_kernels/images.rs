//! Every kind of image, in every format and with every sampler. A test reports all the cases that fail.

use fastrand::Rng;
use testkit::{Arg, Backend, DATA_TYPES, Encoding, Image, ORDERS, Program, Source, value_test};

use super::reference::*;

/// The type's name, an image's size, and the lanes of a coordinate.
const SHAPES: [(&str, &str, &str); 6] = [
    ("image1d", "7", "x"),
    ("image1d_buffer", "buffer9", "x"),
    ("image1d_array", "5[3]", "xy"),
    ("image2d", "5x3", "xy"),
    ("image2d_array", "3x5[4]", "xyzw"),
    ("image3d", "3x5x6", "xyzw"),
];
const SUFFIXES: [(&str, &str); 3] = [("f", "float4"), ("i", "int4"), ("ui", "uint4")];
const PRELUDE: &str = "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
                       #pragma OPENCL EXTENSION cl_khr_fp16 : enable
                       #define I get_global_id(0)\n";
const READS: usize = 96;

fn source(kernels: &str) -> Source {
    Source::opencl(format!("{PRELUDE}{kernels}")).flags(["-Xclang", "-cl-ext=+cl_khr_3d_image_writes,+cl_khr_fp16"])
}

/// A kernel for each shape and each kind of channel, with those in place of `SHAPE`, `LANES`, `SUFFIX` and `COLOUR`.
fn for_each_type(shapes: &[(&str, &str, &str)], kernel: &str) -> Source {
    let for_shape = |&(shape, _, lanes): &(&str, &str, &str)| {
        let kernel = kernel.replace("SHAPE", shape).replace("LANES", lanes);
        SUFFIXES.map(|(suffix, colour)| kernel.replace("SUFFIX", suffix).replace("COLOUR", colour)).concat()
    };
    source(&shapes.iter().map(for_shape).collect::<String>())
}

fn sampled_shapes() -> Vec<(&'static str, &'static str, &'static str)> {
    SHAPES.into_iter().filter(|(shape, ..)| !shape.ends_with("buffer")).collect()
}

fn picture(size: &str, format: &str, random: &mut Rng) -> Picture {
    Picture::random(format!("{size}:{format}").parse().unwrap(), random)
}

/// All that OpenCL defines.
fn formats() -> impl Iterator<Item = String> {
    let pairs = ORDERS.into_iter().flat_map(|order| DATA_TYPES.map(|ty| (order, ty)));
    pairs
        .filter(|(order, ty)| order.name != "bgra" || ty.bytes == 1)
        .map(|(order, ty)| format!("{}:{}", order.name, ty.name))
}

/// All that OpenCL defines for a float image and coordinates outside it.
fn samplers() -> Vec<u32> {
    let modes = [CLAMP_TO_EDGE, CLAMP]
        .into_iter()
        .chain([CLAMP_TO_EDGE, CLAMP, REPEAT, MIRRORED_REPEAT].map(|it| it | NORMALIZED));
    modes.flat_map(|mode| [mode | NEAREST, mode | LINEAR]).collect()
}

fn suffix(image: &Image) -> &'static str {
    match image.data_type.encoding {
        Encoding::Signed => "i",
        Encoding::Unsigned => "ui",
        _ => "f",
    }
}

/// What a word of a kernel's colour stands for.
fn number(image: &Image, word: u32) -> f64 {
    match suffix(image) {
        "i" => (word as i32).into(),
        "ui" => word.into(),
        _ => f32::from_bits(word).into(),
    }
}

/// The coordinate of every pixel, and its column, row, and slice or layer.
fn every_pixel(image: &Image) -> (Vec<[i32; 4]>, Vec<[i64; 3]>) {
    let [width, height, depth] = image.extent().map(|size| size as i32);
    let places = (0..width * height * depth).map(|at| [at % width, at / width % height, at / width / height]);
    let coordinate = |[x, y, z]: [i32; 3]| if image.axes() == 1 { [x, z, 0, 0] } else { [x, y, z, 0] };
    places.map(|place| (coordinate(place), place.map(i64::from))).unzip()
}

/// Sixteenths, which floats compute with exactly. They lie in and around the image, and many on a pixel's edge.
fn scattered(image: &Image, sampler: u32, random: &mut Rng) -> Vec<[f32; 4]> {
    let mut coordinate = |lane: usize| {
        let reach = if sampler & NORMALIZED != 0 && lane < image.axes() { -24..40 } else { -24..120 };
        (random.i32(reach) & if random.bool() { !7 } else { !0 }) as f32 / 16.0
    };
    (0..READS).map(|_| [0, 1, 2, 3].map(&mut coordinate)).collect()
}

#[derive(Default)]
struct Failures(Vec<String>);

impl Failures {
    /// Notes the first colour of a case that is wrong.
    fn compare(&mut self, case: String, colours: impl Iterator<Item = (Colour, Colour)>) {
        let differs = |(got, right): (&f64, &f64)| (got - right).abs().is_nan() || (got - right).abs() > 3e-6;
        let mut colours = colours.enumerate();
        if let Some((at, (got, right))) = colours.find(|(_, (got, right))| got.iter().zip(right).any(differs)) {
            self.0.push(format!("{case}: colour {at} is {got:?}, not {right:?}"));
        }
    }

    /// Runs `kernel(image, sampler, coordinates, colours)`.
    fn read(&mut self, program: &Program, kernel: &str, picture: &Picture, sampler: u32, at: Arg, right: &[Colour]) {
        let (image, mut words) = (picture.image, vec![[0u32; 4]; right.len()]);
        let args = &mut [Arg::ReadImage(image, &picture.bytes), sampler.into(), at, (&mut words).into()];
        program.run(kernel, right.len(), args);
        let colours = words.iter().map(|words| words.map(|word| number(&image, word)));
        self.compare(format!("{kernel} of {image} with sampler {sampler:#x}"), colours.zip(right.iter().copied()));
    }

    fn sample(&mut self, program: &Program, kernel: &str, picture: &Picture, sampler: u32, random: &mut Rng) {
        let coordinates = scattered(&picture.image, sampler, random);
        let right: Vec<_> = coordinates.iter().map(|at| picture.sample(sampler, at.map(f64::from))).collect();
        self.read(program, kernel, picture, sampler, (&coordinates).into(), &right);
    }

    #[track_caller]
    fn assert_none(self) {
        assert!(self.0.is_empty(), "{} cases fail:\n{}", self.0.len(), self.0.join("\n"));
    }
}

/// A word for a kernel to write: within a format's range, beyond it, or a special case of a fraction.
fn written_word(image: &Image, random: &mut Rng) -> u32 {
    match image.data_type.encoding {
        Encoding::Signed => (random.i32(..) >> random.u32(0..32)) as u32,
        Encoding::Unsigned => random.u32(..) >> random.u32(0..32),
        Encoding::Real => ((random.f32() * 4.0 + 0.01) * if random.bool() { 1.0 } else { -1.0 }).to_bits(),
        _ if random.u32(0..4) == 0 => {
            random.choice([f32::NAN, f32::INFINITY, -1e30, 0.5, 1.0, -1.0]).unwrap().to_bits()
        }
        _ => (random.f32() * 2.5 - 1.25).to_bits(),
    }
}

fn check_constant_samplers(level: &str, on: Backend) {
    let kernel = |sampler: u32| {
        format!(
            "constant sampler_t S{sampler} = {sampler};
             kernel void global{sampler}(read_only image2d_t image, int unused, global float4 *at, global float4 *out) {{
                 out[I] = read_imagef(image, S{sampler}, at[I].xy);
             }}
             kernel void passed{sampler}(Flat image, int unused, global float4 *at, global float4 *out) {{
                 const sampler_t own = {sampler};
                 out[I] = helper(image, own, at[I].xy);
             }}\n"
        )
    };
    let helper = "typedef read_only image2d_t Flat;
                  __attribute__((noinline)) float4 helper(Flat image, sampler_t s, float2 at) { return read_imagef(image, s, at); }\n";
    let program =
        source(&(helper.to_owned() + &samplers().into_iter().map(kernel).collect::<String>())).flag(level).build(on);
    let (mut random, mut failures) = (Rng::with_seed(1), Failures::default());
    let picture = picture("5x3", "rgba:float", &mut random);
    for (sampler, kind) in samplers().into_iter().flat_map(|sampler| [(sampler, "global"), (sampler, "passed")]) {
        failures.sample(&program, &format!("{kind}{sampler}"), &picture, sampler, &mut random);
    }
    failures.assert_none();
}

value_test! {
    fn reads_every_format(on) {
        let kernel = "kernel void SHAPE_SUFFIX(read_only SHAPE_t image, int unused, global int4 *at, global COLOUR *out) {
                          out[I] = read_imageSUFFIX(image, at[I].LANES);
                      }\n";
        let program = for_each_type(&SHAPES, kernel).build(on);
        let (mut random, mut failures) = (Rng::with_seed(1), Failures::default());
        for ((shape, size, _), format) in SHAPES.into_iter().flat_map(|shape| formats().map(move |it| (shape, it))) {
            let picture = picture(size, &format, &mut random);
            let (coordinates, places) = every_pixel(&picture.image);
            let right: Vec<_> = places.into_iter().map(|place| picture.pixel(place)).collect();
            let kernel = format!("{shape}_{}", suffix(&picture.image));
            failures.read(&program, &kernel, &picture, NONE, (&coordinates).into(), &right);
        }
        failures.assert_none();
    }

    fn writes_every_format(on) {
        let kernel = "kernel void SHAPE_SUFFIX(write_only SHAPE_t image, global int4 *at, global COLOUR *in) {
                          write_imageSUFFIX(image, at[I].LANES, in[I]);
                      }\n";
        let program = for_each_type(&SHAPES, kernel).build(on);
        let (mut random, mut failures) = (Rng::with_seed(1), Failures::default());
        for ((shape, size, _), format) in SHAPES.into_iter().flat_map(|shape| formats().map(move |it| (shape, it))) {
            let mut picture = picture(size, &format, &mut random);
            let (image, (coordinates, places)) = (picture.image, every_pixel(&picture.image));
            // The first pixel is not written, and must stay.
            let words: Vec<_> = places[1..].iter().map(|_| [(); 4].map(|()| written_word(&image, &mut random))).collect();
            let stored = |words: &[u32; 4]| picture.completed(|at, _| picture.quantised(number(&image, words[at])));
            let right: Vec<_> = [picture.pixel(places[0])].into_iter().chain(words.iter().map(stored)).collect();
            let args = &mut [Arg::WriteImage(image, &mut picture.bytes), (&coordinates[1..]).into(), (&words).into()];
            program.run(&format!("{shape}_{}", suffix(&image)), words.len(), args);
            failures.compare(image.to_string(), places.into_iter().map(|place| picture.pixel(place)).zip(right));
        }
        failures.assert_none();
    }

    fn sampler_parameters(on) {
        let kernels = "kernel void SHAPE_SUFFIX(read_only SHAPE_t image, sampler_t s, global float4 *at, global COLOUR *out) {
                           out[I] = read_imageSUFFIX(image, s, at[I].LANES);
                       }
                       kernel void whole_SHAPE_SUFFIX(read_only SHAPE_t image, sampler_t s, global int4 *at, global COLOUR *out) {
                           out[I] = read_imageSUFFIX(image, s, at[I].LANES);
                       }\n";
        let program = for_each_type(&sampled_shapes(), kernels).build(on);
        let (mut random, mut failures) = (Rng::with_seed(1), Failures::default());
        for (shape, size, _) in sampled_shapes() {
            for format in ["rgba:float", "r:half_float", "bgra:unorm_int8", "rg:signed_int16", "rgba:unsigned_int32"] {
                let picture = picture(size, format, &mut random);
                let kernel = format!("{shape}_{}", suffix(&picture.image));
                for sampler in samplers().into_iter().filter(|it| it & LINEAR == 0 || kernel.ends_with('f')) {
                    failures.sample(&program, &kernel, &picture, sampler, &mut random);
                }
                for sampler in [CLAMP_TO_EDGE | NEAREST, CLAMP | NEAREST] {
                    let mut coordinates: Vec<_> = (0..READS).map(|_| [(); 4].map(|()| random.i32(-1..7))).collect();
                    coordinates.extend([[100_000; 4], [-100_000; 4], [i32::MAX; 4], [i32::MIN; 4]]);
                    let right: Vec<_> = coordinates.iter().map(|at| picture.sample(sampler, at.map(f64::from))).collect();
                    failures.read(&program, &format!("whole_{kernel}"), &picture, sampler, (&coordinates).into(), &right);
                }
            }
        }
        failures.assert_none();
    }

    fn constant_samplers(on) { check_constant_samplers("-O2", on) }
    fn constant_samplers_unoptimised(on) { check_constant_samplers("-O0", on) }

    fn queries_and_halves(on) {
        let program = source(
            "kernel void ask(read_only image3d_t a, write_only image2d_array_t b, read_only image1d_buffer_t c, global int *out) {
                 int4 box = get_image_dim(a);
                 int2 face = get_image_dim(b);
                 int answers[] = {get_image_width(a), get_image_height(a), get_image_depth(a), box.x, box.y, box.z, box.w,
                                  face.x, face.y, get_image_array_size(b), get_image_width(c),
                                  get_image_channel_order(a) == CLK_BGRA, get_image_channel_data_type(a) == CLK_UNORM_INT8,
                                  get_image_channel_order(b) == CLK_RG, get_image_channel_data_type(b) == CLK_HALF_FLOAT};
                 for (int i = 0; i < 15; i++) out[i] = answers[i];
                 write_imageh(b, (int4)(1, 2, 3, 0), read_imageh(c, 4).wxyz);
             }",
        );
        let mut random = Rng::with_seed(1);
        let [a, mut b, c] = [("2x3x4", "bgra:unorm_int8"), ("5x6[7]", "rg:half_float"), ("buffer8", "r:half_float")]
            .map(|(size, format)| picture(size, format, &mut random));
        let mut out = [0; 15];
        let [first, last] = [&a, &c].map(|it| Arg::ReadImage(it.image, &it.bytes));
        program.build(on).run("ask", 1, &mut [first, Arg::WriteImage(b.image, &mut b.bytes), last, (&mut out).into()]);
        assert_eq!(out, [2, 3, 4, 2, 3, 4, 0, 5, 6, 7, 8, 1, 1, 1, 1]);
        assert_eq!(b.pixel([1, 2, 3]), [1.0, c.pixel([4, 0, 0])[0], 0.0, 1.0]);
    }
}
