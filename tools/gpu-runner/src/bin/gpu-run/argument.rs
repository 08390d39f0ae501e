//! Kernel arguments as the command line spells them.

use std::fs;

use anyhow::{Context, Result, bail};
use gpu_runner::{Arg, Image};

pub struct Type {
    name: &'static str,
    size: usize,
    parse: fn(&str) -> Result<Vec<u8>>,
    show: fn(&[u8]) -> String,
}

macro_rules! types {
    ($($name:ident)*) => {
        &[$(Type {
            name: stringify!($name),
            size: size_of::<$name>(),
            parse: |text| Ok(text.parse::<$name>()?.to_le_bytes().to_vec()),
            show: |bytes| format!("{:?}", bytemuck::pod_read_unaligned::<$name>(bytes)),
        }),*]
    };
}
const TYPES: &[Type] = types!(i32 u32 i64 u64 f32 f64);

fn type_named(name: &str) -> Result<&'static Type> {
    TYPES.iter().find(|ty| ty.name == name).with_context(|| format!("unknown type {name}"))
}

fn image_file(text: &str) -> Result<(Image, &str, Vec<u8>)> {
    let (image, path) = text.split_once('@').context("expected IMAGE@PATH")?;
    let (image, pixels): (Image, _) = (image.parse()?, fs::read(path)?);
    image.check(&pixels)?;
    Ok((image, path, pixels))
}

pub enum Argument {
    Scalar(Vec<u8>),
    Printed(&'static Type, Vec<u8>),
    File(String, Vec<u8>),
    Local(u32),
    ReadImage(Image, Vec<u8>),
    WriteImage(Image, String, Vec<u8>),
}

impl Argument {
    pub fn parse(word: &str) -> Result<Self> {
        Ok(if let Some(path) = word.strip_prefix('@') {
            Self::File(path.to_owned(), fs::read(path)?)
        } else if let Some(digits) = word.strip_prefix("hex:") {
            Self::Scalar(hex::decode(digits)?)
        } else if let Some(bytes) = word.strip_prefix("local:") {
            Self::Local(bytes.parse()?)
        } else if let Some(rest) = word.strip_prefix("read:") {
            let (image, _, pixels) = image_file(rest)?;
            Self::ReadImage(image, pixels)
        } else if let Some(rest) = word.strip_prefix("write:") {
            let (image, path, pixels) = image_file(rest)?;
            Self::WriteImage(image, path.to_owned(), pixels)
        } else if let Some((name, value)) = word.split_once(':') {
            Self::Scalar((type_named(name)?.parse)(value)?)
        } else if let Some((name, count)) = word.strip_suffix(']').and_then(|word| word.split_once('[')) {
            let ty = type_named(name)?;
            Self::Printed(ty, vec![0; ty.size * count.parse::<u32>()? as usize])
        } else {
            bail!("expected TYPE:VALUE, TYPE[COUNT] or @PATH")
        })
    }

    pub fn as_arg(&mut self) -> Arg<'_> {
        match self {
            Self::Scalar(bytes) => Arg::Scalar(bytes.clone()),
            Self::Printed(_, bytes) | Self::File(_, bytes) => Arg::Output(bytes),
            Self::Local(bytes) => Arg::Local(*bytes),
            Self::ReadImage(image, pixels) => Arg::ReadImage(*image, pixels),
            Self::WriteImage(image, _, pixels) => Arg::WriteImage(*image, pixels),
        }
    }

    /// Hands a buffer's final contents to the user.
    pub fn report(&self) -> Result<()> {
        match self {
            Self::Scalar(_) | Self::Local(_) | Self::ReadImage(..) => {}
            Self::Printed(ty, bytes) => {
                println!("[{}]", bytes.chunks(ty.size).map(ty.show).collect::<Vec<_>>().join(", "));
            }
            Self::File(path, bytes) | Self::WriteImage(_, path, bytes) => {
                fs::write(path, bytes).with_context(|| format!("cannot write {path}"))?
            }
        }
        Ok(())
    }
}
