struct Timer { ~Timer(); };
