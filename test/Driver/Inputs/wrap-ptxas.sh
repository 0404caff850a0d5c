#!/bin/sh
# wrap-ptxas.sh FOLDER LINE makes FOLDER a toolkit whose ptxas is CUDA 12's, but runs the shell LINE before each job.
# It serves sm_50 to sm_72, which CUDA 13 has dropped.
mkdir -p "$1/bin"
cat > "$1/bin/ptxas" <<END
#!/bin/sh
[ "\$1" = --version ] || { $2; }
exec "$SPANCC_DOWNLOADS/toolkits/cu12/nvidia/cuda_nvcc/bin/ptxas" "\$@"
END
chmod +x "$1/bin/ptxas"
