//! The options that the command and the Python package share.

use crate::protocol::{Product, Request};
use nvptx_compiler::{Ptx, Sm};

#[derive(clap::Parser)]
#[command(args_override_self = true)]
pub struct Choices {
    /// The architecture: 90, 90a or sm_90 [default: the one that the modules name]
    #[arg(long, visible_alias = "arch", value_name = "ARCH")]
    sm: Option<Sm>,

    /// The PTX version: 80 or 8.0 [default: the oldest from 8.0 on that has all that the code uses]
    #[arg(long, value_name = "VERSION")]
    ptx: Option<Ptx>,

    /// 0 only makes the code compile; 1 to 3 optimise it fully
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 3, value_parser = clap::value_parser!(u8).range(..=3))]
    level: u8,

    /// What to write [default: cubin for -o *.cubin, ir for -o *.ll, and otherwise ptx]
    #[arg(long, value_name = "KIND")]
    emit: Option<Product>,

    /// Short for --emit requirements
    #[arg(long, conflicts_with = "emit")]
    requirements: bool,

    /// Write the requirements as JSON
    #[arg(long)]
    json: bool,

    /// Parameters of the passes, such as 'fma;ftz' or max-threads=256; may be repeated
    #[arg(short, long, value_name = "LIST")]
    parameters: Vec<String>,

    /// List each rewrite, and each that was nearly made
    #[arg(long)]
    remarks: bool,

    /// NVIDIA's libdevice.10.bc, or the toolkit that holds it [default: searched for]
    #[arg(long, value_name = "PATH")]
    libdevice: Option<String>,

    /// The assembler that makes a cubin [default: the one on PATH, or beside libdevice]
    #[arg(long, value_name = "PATH")]
    ptxas: Option<String>,

    /// An argument for ptxas, such as -v, or -c for code that is still to be linked; may be repeated
    #[arg(short = 'X', long, value_name = "ARGUMENT", allow_hyphen_values = true)]
    ptxas_argument: Vec<String>,
}

impl Choices {
    /// `usual` is what to write if no option says.
    pub fn request(self, usual: Product) -> Request {
        let mut parameters = self.parameters;
        parameters.extend(self.sm.map(|sm| format!("sm={sm}")));
        parameters.extend(self.ptx.map(|ptx| format!("ptx={}", ptx.0)));
        parameters.extend(self.json.then(|| "json".to_owned()));
        Request {
            parameters,
            optimize: self.level != 0,
            product: self.emit.unwrap_or(if self.requirements || self.json { Product::Requirements } else { usual }),
            libdevice: self.libdevice,
            ptxas: self.ptxas,
            ptxas_arguments: self.ptxas_argument,
            wants_remarks: self.remarks,
            checks_nvvm_version: false,
        }
    }
}
