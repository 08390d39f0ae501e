//! Kernel arguments as the command line spells them.

use std::fs;

use anyhow::{Context, Result, bail};
use gpu_runner::Arg;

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

pub enum Argument {
    Scalar(Vec<u8>),
    Printed(&'static Type, Vec<u8>),
    File(String, Vec<u8>),
}

impl Argument {
    pub fn parse(word: &str) -> Result<Self> {
        Ok(if let Some(path) = word.strip_prefix('@') {
            Self::File(path.to_owned(), fs::read(path)?)
        } else if let Some(digits) = word.strip_prefix("hex:") {
            Self::Scalar(hex::decode(digits)?)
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
        }
    }

    /// Hands a buffer's final contents to the user.
    pub fn report(&self) -> Result<()> {
        match self {
            Self::Scalar(_) => {}
            Self::Printed(ty, bytes) => {
                println!("[{}]", bytes.chunks(ty.size).map(ty.show).collect::<Vec<_>>().join(", "));
            }
            Self::File(path, bytes) => fs::write(path, bytes).with_context(|| format!("cannot write {path}"))?,
        }
        Ok(())
    }
}
