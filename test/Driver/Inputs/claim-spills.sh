# A line for wrap-ptxas.sh. Counts the runs, and reports $SPILL bytes of spills unless the PTX has the word $MENDS.
echo ran >> runs
for input; do :; done
if grep -q "$MENDS" "$input"; then SPILL=0; fi
"$SPANCC_DOWNLOADS/toolkits/cu12/nvidia/cuda_nvcc/bin/ptxas" "$@" 2> report || exit
sed "s/[0-9]* bytes spill stores/$SPILL bytes spill stores/" report >&2
exit
