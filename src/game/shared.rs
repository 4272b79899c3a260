//! Tables that many sets of rules have in common, and that take memory only while something holds them.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, Weak};

use super::{Board, Touching};
use crate::sync::lock;

/// The type of a table, and what it depends on: a board, some lengths of ships and a touching rule.
type Key = (TypeId, Board, Vec<u8>, Option<Touching>);

/// The `T` for this `board`, `lengths` and `touching`. It is built only if nothing holds it already.
pub(crate) fn shared<T: Any + Send + Sync>(
    board: Board,
    lengths: &[u8],
    touching: Option<Touching>,
    build: impl FnOnce() -> T,
) -> Arc<T> {
    try_shared(board, lengths, touching, || Some(build())).expect("the table was built")
}

/// [`shared`] for a table that cannot always be built.
pub(crate) fn try_shared<T: Any + Send + Sync>(
    board: Board,
    lengths: &[u8],
    touching: Option<Touching>,
    build: impl FnOnce() -> Option<T>,
) -> Option<Arc<T>> {
    static TABLES: LazyLock<Mutex<HashMap<Key, Weak<dyn Any + Send + Sync>>>> = LazyLock::new(Mutex::default);
    let tables = || lock(&TABLES);

    let key = (TypeId::of::<T>(), board, lengths.to_vec(), touching);
    let held = tables().get(&key).and_then(Weak::upgrade).and_then(|table| table.downcast().ok());
    // The lock is not held while a table is built, since that may ask for another.
    held.or_else(|| {
        let table = Arc::new(build()?);
        tables().insert(key, Arc::downgrade(&table) as Weak<_>);
        Some(table)
    })
}
