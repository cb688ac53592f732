// Appended to the student's host code, so that the grader can call their function with their own Matrix struct.
// Fields are set by name, since courses order them differently.
namespace mmgrade {

typedef decltype(Matrix::elements) Elements;

template <class T> auto set_pitch(T& matrix, int) -> decltype(void(matrix.pitch)) { matrix.pitch = matrix.width; }
template <class T> void set_pitch(T&, long) {}  // some courses' struct has none

inline Matrix host_matrix(Elements elements, int height, int width)
{
    Matrix matrix = {};
    matrix.width = width;
    matrix.height = height;
    matrix.elements = elements;
    set_pitch(matrix, 0);
    return matrix;
}

}  // namespace mmgrade

extern "C" void mmgrade_multiply(mmgrade::Elements m, mmgrade::Elements n, mmgrade::Elements p,
                                 int rows, int inner, int cols)
{
    Matrix mmgrade_m = mmgrade::host_matrix(m, rows, inner);
    Matrix mmgrade_n = mmgrade::host_matrix(n, inner, cols);
    Matrix mmgrade_p = mmgrade::host_matrix(p, rows, cols);
    MatrixMulOnDevice(mmgrade_m, mmgrade_n, mmgrade_p);
}
