# For a CUDA build, build.sh adds these to environment.yml, in place of its lines of the same names.
# nvcc refuses GCC 16, and LibTorch's CUDA builds are older than its others and hold Arrow back.
  - gxx=15
  - libtorch>=2.10=cuda130*
  - libarrow>=24=*cpu
  - libparquet>=24
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-libraries-dev
  - cuda-nvtx-dev
  - nccl
