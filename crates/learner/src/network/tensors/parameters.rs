//! A module's parameters as one list, in the order of its fields.

use std::vec;

use burn::{
    module::{Module, ModuleMapper, ModuleVisitor, Param},
    tensor::{Device, Gradients, Tensor, TensorData},
};

use crate::network::Layout;

/// Each parameter as a matrix or, given the gradients of a loss, each parameter's gradient.
pub(super) fn matrices(module: &impl Module, gradients: Option<&Gradients>) -> Vec<Tensor<2>> {
    struct Collect<'a>(Option<&'a Gradients>, Vec<Tensor<2>>);
    impl ModuleVisitor for Collect<'_> {
        fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
            let tensor = match self.0 {
                Some(gradients) => param.val().grad(gradients).expect("each weight is used"),
                None => param.val(),
            };
            let rows = tensor.dims()[0];
            self.1.push(tensor.reshape([rows as i64, -1]));
        }
    }
    let mut collect = Collect(gradients, Vec::new());
    module.visit(&mut collect);
    collect.1
}

/// A module with its parameters replaced by some matrices, in the order of its fields.
pub(super) fn with_matrices<M: Module>(module: M, matrices: Vec<Tensor<2>>) -> M {
    struct Fill(vec::IntoIter<Tensor<2>>);
    impl ModuleMapper for Fill {
        fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
            param.map(|old| self.0.next().expect("there is one for each").reshape(old.dims()))
        }
    }
    module.map(&mut Fill(matrices.into_iter()))
}

/// Takes a parameter's worth of numbers off the front of some.
pub(super) fn matrix(numbers: &mut &[f32], layout: &Layout, device: &Device) -> Tensor<2> {
    let taken = numbers.split_off(..layout.len()).expect("the numbers have been counted");
    let shape = [layout.dims[0], layout.len() / layout.dims[0]];
    Tensor::from_data(TensorData::new(taken.to_vec(), shape), device)
}

pub(crate) fn floats<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.try_into_vec_as().expect("a tensor of floats can be read")
}
