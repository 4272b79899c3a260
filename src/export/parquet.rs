//! The recorded games as Parquet, a row group at a time, so that memory does not grow with them.

use polars::prelude::{ParquetWriter, PolarsError, PolarsResult};
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::Table;
use super::tables::recorded;
use crate::error::{Error, Result};
use crate::store::{Block, Folder, RunData};

/// A recorded shot takes about a byte and a half.
const BYTES_PER_GROUP: u64 = 100_000;

/// The blocks of each row group, each with its row.
fn row_groups(stored: &RunData) -> Vec<Vec<(usize, Block)>> {
    let (mut groups, mut bytes) = (Vec::<Vec<_>>::new(), BYTES_PER_GROUP);
    for (row, ledger) in stored.rows.iter().enumerate() {
        for &block in &ledger.blocks {
            if bytes >= BYTES_PER_GROUP {
                groups.push(Vec::new());
                bytes = 0;
            }
            bytes += block.length;
            groups.last_mut().into_iter().for_each(|group| group.push((row, block)));
        }
    }
    groups
}

pub(super) fn write(
    table: Table,
    stored: &RunData,
    folder: &Folder,
    go_on: &(impl Fn() -> Result<()> + Sync),
) -> Result<()> {
    let failed = |cause: PolarsError| Error::io("write", &folder.path().join(table.file_name()), cause);
    folder.write_with(table.file_name(), |file| {
        // Our own pool does the work, so that --threads bounds it.
        let writer = ParquetWriter::new(file)
            .set_parallel(false)
            .batched(recorded(table, stored, &[])?.schema())
            .map_err(failed)?;
        for groups in row_groups(stored).chunks(4 * rayon::current_num_threads()) {
            let encode = |blocks: &Vec<_>| {
                go_on()?;
                writer
                    .encode_and_compress(&recorded(table, stored, blocks)?)
                    .collect::<PolarsResult<Vec<_>>>()
                    .map_err(failed)
            };
            let encoded = groups.par_iter().map(encode).collect::<Result<Vec<_>>>()?;
            writer.write_row_groups(encoded.into_iter().flatten().collect()).map_err(failed)?;
        }
        writer.finish().map(drop).map_err(failed)
    })
}
