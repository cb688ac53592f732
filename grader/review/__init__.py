"""Takes a person through what the grader would not decide. It needs only the folder that `grade` wrote."""
