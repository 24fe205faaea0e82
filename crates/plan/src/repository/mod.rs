//! A user's repositories as files: which of them count, which differ, and which an application could read.

mod checkout;
mod earlier;
mod lfs;
mod reach;
mod reads;
mod remote;
mod snapshot;

pub use checkout::{Checkout, snapshots};
pub use earlier::Earlier;
pub use lfs::LFS_POINTER;
pub use reach::{KUSTOMIZATIONS, Need, Reach, join};
pub use reads::Reads;
pub use remote::Remote;
pub use snapshot::{Snapshot, is_manifest, shown};
