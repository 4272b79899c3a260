//! Handing a frame to Python's polars, which may be of any version, through the Arrow C stream.

use polars_arrow::array::{Array, StructArray};
use polars_arrow::datatypes::{ArrowDataType, Field};
use polars_arrow::ffi::export_iterator;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use seatrial::polars::prelude::{CompatLevel, DataFrame, SchemaExt};

/// A table that `polars.DataFrame` takes over without a copy.
#[pyclass(frozen)]
pub struct Frame(pub DataFrame);

#[pymethods]
impl Frame {
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The protocol lets a producer keep its own schema.
        drop(requested_schema);
        let schema = self.0.schema().to_arrow(CompatLevel::newest());
        let dtype = ArrowDataType::Struct(schema.iter_values().cloned().collect());
        let mut frame = self.0.clone();
        let batches = frame.align_chunks().iter_chunks(CompatLevel::newest(), false);
        let tables: Vec<Box<dyn Array>> = batches
            .map(|batch| StructArray::new(dtype.clone(), batch.len(), batch.into_arrays(), None).boxed())
            .collect();
        let stream = export_iterator(Box::new(tables.into_iter().map(Ok)), Field::new("".into(), dtype, false));
        PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
    }
}
