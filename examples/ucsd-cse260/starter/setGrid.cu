// The block starts as BLOCKDIM_X x BLOCKDIM_Y, on a grid with a thread for each cell. Change either to suit your kernel.
void setGrid(int n, dim3& block, dim3& grid)
{
}
