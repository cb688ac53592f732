this file was never built
