int reports;
