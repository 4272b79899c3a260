//! The recorded games as Parquet, a few row groups at a time, so that memory does not grow with them.

use polars::prelude::arity::unary_elementwise_values;
use polars::prelude::{
    Column, CompatLevel, DataFrame, DataType, Int32Type, Int64Type, IntoColumn, KeyValueMetadata, ParquetWriter,
    PolarsError, PolarsResult, SchemaExt, get_encodings,
};
use polars_arrow::array::{Array, MutableBinaryViewArray, MutableDictionaryArray, TryExtend};
use polars_parquet::write::{
    CompressedPage, CompressionOptions, Compressor, ParquetType, StatisticsOptions, Version, WriteOptions,
    array_to_columns, schema_to_metadata_key,
};
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use crate::error::{Error, Result};
use crate::halt::Halt;
use crate::results::{RecordedBlock, RunAnalysis, Table};
use crate::store::Folder;

/// The row groups that are in memory at once, for each thread.
const GROUPS_PER_THREAD: usize = 4;

/// `frame` with signed integers, since the difference of two unsigned ones wraps around in pandas and polars.
///
/// polars' `cast` is compiled without optimisation, while generic code such as this is compiled with ours.
fn signed(frame: &DataFrame) -> PolarsResult<DataFrame> {
    let signed_column = |column: &Column| {
        Ok(match column.dtype() {
            DataType::UInt8 => unary_elementwise_values::<_, Int32Type, _>(column.u8()?, i32::from).into_column(),
            DataType::UInt16 => unary_elementwise_values::<_, Int32Type, _>(column.u16()?, i32::from).into_column(),
            DataType::UInt32 => {
                unary_elementwise_values::<_, Int32Type, _>(column.u32()?, u32::cast_signed).into_column()
            }
            DataType::UInt64 => {
                unary_elementwise_values::<_, Int64Type, _>(column.u64()?, u64::cast_signed).into_column()
            }
            _ => column.clone(),
        })
    };
    DataFrame::new_infer_height(frame.columns().iter().map(signed_column).collect::<PolarsResult<_>>()?)
}

/// `column` as an Arrow array. Text becomes a dictionary here, for the same reason as in [`signed`].
fn to_array(column: &Column) -> PolarsResult<Box<dyn Array>> {
    let Ok(texts) = column.str() else { return Ok(column.clone().rechunk_to_arrow(CompatLevel::newest())) };
    let mut dictionary = MutableDictionaryArray::<u32, MutableBinaryViewArray<str>>::new(false);
    dictionary.try_extend(texts.iter())?;
    Ok(dictionary.into_box())
}

/// The Arrow schema of `frame`, with large strings. polars would declare string views, which pyarrow cannot filter.
fn arrow_metadata(frame: &DataFrame) -> KeyValueMetadata {
    KeyValueMetadata::Static(vec![schema_to_metadata_key(&frame.schema().to_arrow(CompatLevel::oldest()))])
}

/// A row group that is ready to be written.
struct EncodedGroup {
    lines: u64,
    pages_by_column: Vec<Vec<CompressedPage>>,
}

/// polars' writer would do this on a pool that --threads does not bound, or else on the one thread that writes.
fn encode(frame: &DataFrame, types: &[ParquetType]) -> PolarsResult<EncodedGroup> {
    let options = WriteOptions {
        statistics: StatisticsOptions::default(),
        compression: CompressionOptions::Zstd(None),
        version: Version::V1,
        data_page_size: None,
    };
    let encodings = get_encodings(&frame.schema().to_arrow(CompatLevel::newest()));

    let mut pages_by_column = Vec::new();
    for ((column, parquet_type), encoding) in frame.columns().iter().zip(types).zip(encodings.iter()) {
        for pages in array_to_columns(to_array(column)?, parquet_type.clone(), options, encoding)? {
            let pages: Vec<_> = pages.collect::<PolarsResult<_>>()?;
            let compressor = Compressor::new(pages.into_iter().map(Ok), options.compression, Vec::new());
            pages_by_column.push(compressor.collect::<Result<_, _>>()?);
        }
    }
    Ok(EncodedGroup { lines: frame.height() as u64, pages_by_column })
}

pub(super) fn write(run: &RunAnalysis, table: Table, folder: &Folder, halt: &Halt) -> Result<()> {
    let failed = |cause: PolarsError| Error::io("write", &folder.path().join(table.file_name()), cause);
    let frame_of = |blocks: &[RecordedBlock]| signed(&run.recorded_table(table, blocks)?).map_err(failed);
    let empty = frame_of(&[])?;

    folder.write_with(table.file_name(), |file| {
        let writer = ParquetWriter::new(file).with_key_value_metadata(Some(arrow_metadata(&empty)));
        let mut writer = writer.batched(empty.schema()).map_err(failed)?;
        let types = writer.parquet_schema().fields().to_vec();
        let encode_blocks = |blocks: &Vec<RecordedBlock>| {
            halt.check()?;
            encode(&frame_of(blocks)?, &types).map_err(failed)
        };

        let all_groups = run.recorded_groups(0..run.design().rows.len());
        for groups in all_groups.chunks(GROUPS_PER_THREAD * rayon::current_num_threads()) {
            let encoded = groups.par_iter().map(encode_blocks).collect::<Result<Vec<_>>>()?;
            for group in encoded.iter().filter(|group| group.lines > 0) {
                writer.write_row_group(group.lines, &group.pages_by_column).map_err(failed)?;
            }
        }
        writer.finish().map_err(failed)?;
        Ok(())
    })
}
