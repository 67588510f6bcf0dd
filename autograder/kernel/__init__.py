"""What runs beside a student's code. The sandbox shows this package, so it holds no secret."""
