# A line for wrap-ptxas.sh. Reports $USED registers, or $SPILL bytes of spills if the PTX has a limit other than $LUCKY.
for input; do :; done
claim="s/Used [0-9]* /Used $USED /"
if grep -q maxnreg "$input"; then claim="s/[0-9]* bytes spill stores/$SPILL bytes spill stores/"; fi
if grep -q "maxnreg ${LUCKY:-0} " "$input"; then claim=; fi
"$SPANCC_DOWNLOADS/toolkits/cu12/nvidia/cuda_nvcc/bin/ptxas" "$@" 2> report || exit
sed "$claim" report >&2
exit
