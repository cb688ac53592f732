// The kernel's tiles are square, so its block is too.
void setGrid(int n, dim3& block, dim3& grid)
{
    block = dim3(BLOCKDIM_X, BLOCKDIM_X);
    grid.x = grid.y = (n + BLOCKDIM_X - 1) / BLOCKDIM_X;
}
