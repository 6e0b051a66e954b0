//! Structs that the host and the kernels share, declared once for both.

use bytemuck::Pod;

/// A type with the same layout in Rust and in OpenCL C.
pub trait DeviceType: Pod {
    const C_NAME: &str;
}

macro_rules! device_types {
    ($($type:ty = $name:literal),+) => {$(
        impl DeviceType for $type {
            const C_NAME: &str = $name;
        }
    )+};
}

device_types!(f32 = "float", u32 = "uint", i32 = "int", u64 = "ulong", glam::Vec3 = "Vec3");
device_types!(u8 = "uchar", glam::Vec2 = "float2", glam::Vec4 = "float4");

/// Declares the structs in Rust, and `c_declarations()` to give them in OpenCL C. `Pod` refuses a
/// struct with padding, which is where two compilers could differ.
macro_rules! device_structs {
    ($($(#[$about:meta])* $Name:ident {$($(#[$help:meta])* $field:ident: $type:ty,)+})+) => {
        $(
            $(#[$about])*
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            pub struct $Name {$($(#[$help])* pub $field: $type,)+}

            impl $crate::gpu::DeviceType for $Name {
                const C_NAME: &str = stringify!($Name);
            }
        )+

        pub fn c_declarations() -> String {
            let mut text = String::from("typedef struct { float x, y, z; } Vec3;\n");
            $(
                text += "typedef struct {\n";
                $(text += &format!("    {} {};\n", <$type as $crate::gpu::DeviceType>::C_NAME, stringify!($field));)+
                text += concat!("} ", stringify!($Name), ";\n");
            )+
            text
        }
    };
}

pub(crate) use device_structs;
