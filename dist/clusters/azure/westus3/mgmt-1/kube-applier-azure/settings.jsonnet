function(settings='')
  assert settings == '71c16a797bab' : 'This Application has the settings of another commit, and waits for its ApplicationSet.';
  []
