// index: myRow myCol count outIdx
// size: rows inner cols
// array: M N P
__global__ void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols) {
	int myCol = (blockIdx.x * 16) + threadIdx.x;
	int myRow = (blockIdx.y * 16) + threadIdx.y;
	//printf("thread %d %d\n", myRow, myCol);

	if(myRow < rows) {
		if(myCol < cols) {
			int outIdx = (myRow * cols) + myCol;

			//P might have garbage in it
			P[outIdx] = 0;

			for(int count = 0; count < inner; count++) {
				float left = M[(myRow * inner) + count];
				float right = N[(count * cols) + myCol];
				P[outIdx] += left * right;
			}
		}
	}
}
